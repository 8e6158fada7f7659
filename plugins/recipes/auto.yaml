description: Tries the methods that suit the corpus, and blends them inside each fold, so that its figure is honest about the choosing.
model: auto
