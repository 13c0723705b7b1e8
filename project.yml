title: "Train all that a treebank can teach"
description: >-
  Converts a treebank, trains on it, scores the pipeline, tags a sample and packages the result.
  `python -m spacy project run all` does so offline, on the small sample in `corpus/`.
  To change a variable, name the directory first:
  `python -m spacy project run all . --vars.tagger crf_tagger`.

vars:
  lang: "en"
  train: "corpus/train.conllu"
  dev: "corpus/dev.conllu"
  sample: "corpus/sample.txt"
  # hmm_tagger, naive_bayes_tagger, perceptron_tagger, memm_tagger, crf_tagger or any other tagger
  tagger: "hmm_tagger"
  # crf_chunker or regex_chunker
  chunker: "crf_chunker"
  # configs/learnt_tokenizer.cfg always learns where words end; this one does where that is better
  config: "configs/treebank.cfg"
  name: "tagger"
  version: "0.1.0"
  # "none" writes a folder that pip installs; "wheel" and "sdist" download their build tools
  build: "none"
  # What `spacy project assets` brings
  treebank: "en_ewt"
  treebank_url: "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/master"
  # The folder of public corpora that docs/benchmarks.md describes
  data: "data"

directories: ["assets", "training", "metrics", "packages"]

assets:
  - dest: "assets/${vars.treebank}-ud-train.conllu"
    url: "${vars.treebank_url}/${vars.treebank}-ud-train.conllu"
    description: "A Universal Dependencies treebank, under its own licence: the training file"
  - dest: "assets/${vars.treebank}-ud-dev.conllu"
    url: "${vars.treebank_url}/${vars.treebank}-ud-dev.conllu"
    description: "Its development file"

workflows:
  all: [convert, train, evaluate, tag, package]

commands:
  - name: convert
    help: "Check the corpus, and convert it to spaCy's format"
    script:
      - 'python -m spacy_hmm_tagger convert "${vars.train}" training/train.spacy --lang ${vars.lang} --exact-words'
      - 'python -m spacy_hmm_tagger convert "${vars.dev}" training/dev.spacy --lang ${vars.lang} --exact-words'
    # Two variables side by side in a list would be joined into one.
    deps: ["${vars.train}", "project.yml", "${vars.dev}"]
    outputs: ["training/train.spacy", "training/dev.spacy"]

  - name: train
    help: "Train the pipeline with `spacy train`"
    script:
      - >-
        python -m spacy train "${vars.config}" --output training
        --paths.train training/train.spacy --paths.dev training/dev.spacy
        --nlp.lang ${vars.lang}
        --components.tagger.factory ${vars.tagger}
        --components.chunker.factory ${vars.chunker}
    deps: ["${vars.config}", "training/train.spacy", "training/dev.spacy"]
    outputs: ["training/model-last"]

  - name: evaluate
    help: "Score the pipeline on the development file's raw text; `train` has scored its gold tokens"
    script:
      - 'python -m spacy_hmm_tagger evaluate training/model-last "${vars.dev}" --raw --report metrics/report.html'
    deps: ["training/model-last", "${vars.dev}"]
    outputs: ["metrics/report.html"]

  - name: tag
    help: "Annotate the sample text"
    script:
      - 'python -m spacy_hmm_tagger tag "${vars.sample}" --model training/model-last --output metrics/sample.conllu'
    deps: ["training/model-last", "${vars.sample}"]
    outputs: ["metrics/sample.conllu"]

  - name: package
    help: "Make the pipeline a package that pip installs"
    script:
      - >-
        python -m spacy package training/model-last packages --force
        --name ${vars.name} --version ${vars.version} --build ${vars.build}
    deps: ["training/model-last"]
    outputs_no_cache: ["packages/${vars.lang}_${vars.name}-${vars.version}"]

  - name: bundle
    help: "Rebuild the English models that ship in the package"
    script:
      - 'python -m tools.english.bundle "${vars.data}"'

  - name: textbook
    help: "Train the textbook recipes, and print each score beside the published one"
    script:
      - 'python -m tools.textbook "${vars.data}"'
