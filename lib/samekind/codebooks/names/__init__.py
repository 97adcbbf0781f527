"""Lists of names: brands, shops and products, coded by their spelling and not by their meaning.

A text is cut into items and words (`words`). Each run of words is compared with the themes'
spellings (`spellings`), and the best runs are the text's mentions (`reading`). Codes add spellings
(`teaching`). `learner` puts all this in the place of a codebook's usual learner.
"""
