"""One module for each kind of question: which pair to ask about, and what an answer settles."""
