"""A small language model on this machine as the answerer, against the labels that it never sees.

    SAMEKIND_DATA=FOLDER python benchmarks/language_model.py

docs/language-model.md explains it.
"""

import argparse
import warnings

import numpy as np
import pandas as pd
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import runs
from samekind import InputWarning, Study
from samekind.evaluation import LabelAnswerer, accuracy

KINDS = {"agnews": "news topic", "tweet": "event", "banking77": "problem"}
BUDGET = 100


def model_answerer(name, kind):
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name)
    yes_and_no = [tokenizer.encode(word)[0] for word in ("yes", "no")]
    start = torch.tensor([[model.config.decoder_start_token_id]])

    def answerer(left, right):
        prompt = f"A: {left[:400]}\nB: {right[:400]}\nAre A and B about the same {kind}? yes or no"
        with torch.no_grad():
            logits = model(**tokenizer(prompt, return_tensors="pt"), decoder_input_ids=start).logits
        chance = logits[0, 0, yes_and_no].softmax(0)[0].item()
        return None if 0.4 < chance < 0.6 else chance > 0.5

    return answerer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default="google/flan-t5-base")
    warnings.simplefilter("ignore", InputWarning)
    table = {}
    for name, kind in KINDS.items():
        frame = runs.suite_rows(name)
        texts, labels = frame["text"], frame["label"]
        by_model, by_labels, truth = Study(texts), Study(texts), LabelAnswerer(texts, labels)
        before = accuracy(labels, by_model.labels)
        by_model.run(model_answerer(parser.parse_args().model, kind), BUDGET)
        by_labels.run(truth, BUDGET)
        told = by_model.answers.dropna(subset="answer")
        right = told["answer"] == list(map(truth, told["left_text"], told["right_text"]))
        table[name] = {
            "Can't tell, %": 1 - len(told) / BUDGET,
            "Others right, %": np.mean(right),
            "ACC before": before,
            "After the model's answers": accuracy(labels, by_model.labels),
            "After the labels' answers": accuracy(labels, by_labels.labels),
        }
    print(runs.markdown(100 * pd.DataFrame(table).T))


if __name__ == "__main__":
    main()
