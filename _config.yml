title: Linear classifiers, from the perceptron to softmax
author: The glmlib authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", build, dist, node_modules, slides, zh]

# The book shows the stored outputs; `make test` compares their text with a fresh run.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

# The address comes from BOOK_REPOSITORY: see tools/website/sphinxext/publishing.py.
repository:
  url: ""
  branch: main

sphinx:
  local_extensions:
    tools.website.sphinxext: .
  config:
    # Listed in full to leave out those of Jupyter Book's own that only add scripts to every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_proof
      - sphinx_exercise
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - tools.website.sphinxext
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css, cells.css, boxes.css, maths.css]
    html_use_index: false
    html_show_search_summary: false  # they need a server, and there Pagefind has its own
    html_domain_indices: false
    myst_heading_anchors: 3
    exercise_style: solution_follow_exercise
    proof_minimal_theme: true
    autodoc_default_options:
      members: true
      member-order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    toc_object_entries: false
    napoleon_attr_annotations: false
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_custom_sections: [[Attributes, params_style]]
