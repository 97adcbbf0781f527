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
  - tutorial.md
  - Guides:
      - input.md
      - groups.md
      - codebooks.md
      - deliver.md
      - language-model.md
      - scale.md
  - Reference:
      - reference.md
      - workbench.md
      - study-file.md
      - data.md
  - Methods:
      - methods.md
      - results.md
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
  - Project:
      - architecture.md
      - credits.md
