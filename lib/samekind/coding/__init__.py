"""The learner behind codebooks. It does no I/O.

Texts and themes are numbered: a text of the working sample by its position there, others from the
size of the sample up, and a theme by its position in the list. Only leaf themes are learnt.

    features = SampleFeatures(texts, geometry, vectors, words, embed, embed_second, beyond)
    learner = Learner(features, [Theme("Manner", parent="Staff"), Theme("Price")], several=True)
    fit = learner.fit(Codes(texts, marks, weights))      # or Codes.none(n_themes)

Keep one `SampleFeatures` for each stage of a study, shared by its codebooks, and one `Learner`
for as long as a codebook's themes stay the same. They own the caches, and none changes a result:
a fit is a function of the features, the themes and the codes in their order. Append a new code at
the end, which costs least. A `Fit` stays valid after later ones are made. None is thread-safe.

A mark is YES, NO or UNSAID. A text with NO throughout fits no theme. With `several=False` a YES
is a no to all other themes, whatever their marks.

`features.sample.texts[numbers]` gives the `Texts` of a part of the sample. Predictions are made
in blocks, but each result is one array, so pass a very large corpus in parts.

What is embedded, once and on first need:

    any codebook with a theme    the themes' strings; every text with the second encoder
    several=True, or one theme   also the sample's clauses and commonest words, with the first
    `Passages`                   the given texts' clauses, with the first
    the ready sentiments         the phrases of known tone, with both
    `ThemeSentiments`            the clauses of mixed texts and those with several themes, too

Without `embed`, a codebook uses the geometry, the words of its strings and the codes.
"""

from samekind.coding.checks import Confusion, Progress, confusions, progress
from samekind.coding.features import Embed, SampleFeatures
from samekind.coding.inputs import NO, UNSAID, YES, Codes, Marks, OpenEnds, Prediction, Texts, Theme
from samekind.coding.learner import Fit, Learner
from samekind.coding.passages import Passages
from samekind.coding.sentiment.by_theme import ABSENT, Themed, ThemeSentiments
from samekind.coding.sentiment.ready import sentiment_themes
