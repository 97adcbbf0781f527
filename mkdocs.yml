site_name: samekind
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
exclude_docs: "*.py"
validation:
  omitted_files: warn
  anchors: warn
markdown_extensions: [pymdownx.superfences, tables]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [lib, widgets]
          options:
            docstring_options: {warn_missing_types: false, warn_unknown_params: false}
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false
nav:
  - index.md
  - Use:
      - install.md
      - guide.md
      - surveys.md
      - workbench.md
      - codebooks.md
      - open-ends.md
      - drafts.md
      - frames.md
      - names.md
      - deliver.md
      - drivers.md
      - files.md
      - variables.md
      - input.md
      - from-bertopic.md
      - language-model.md
      - scale.md
  - Understand:
      - engine.md
      - learner.md
      - results.md
      - study-file.md
  - Papers:
      - lessons.md
      - which-method.md
      - reproduce.md
      - models.md
      - dascm.md
      - dcisr.md
      - cjwle.md
      - self-clustering.md
      - casc.md
  - Look up:
      - reference.md
      - data.md
      - credits.md
  - Contribute:
      - architecture.md
      - extending.md
