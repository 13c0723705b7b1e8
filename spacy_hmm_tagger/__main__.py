"""`python -m spacy_hmm_tagger`."""

from .cli import main

if __name__ == "__main__":
    main()
