title: Learning from Skewed Classes
author: the minisampler contributors
copyright: "2026"

exclude_patterns: [".*", "*.egg-info", "build", "**/__pycache__", "book/chapters", "book/slides"]

execute:
  execute_notebooks: "off" # book/_ext/run_chapters.py runs them, and fills in their prose
  stderr_output: show

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  extra_footer: Text under CC BY 4.0, code under the MIT licence.

# The address comes from MINISAMPLER_REPOSITORY: see book/_ext/launch.py.
repository:
  url: ""
  branch: main

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
  local_extensions:
    book._ext.docstrings: .
    book._ext.folding: .
    book._ext.formulas: .
    book._ext.launch: .
    book._ext.names: .
    book._ext.offline: .
    book._ext.passages: .
    book._ext.run_chapters: .
    book._ext.source: .
  recursive_update: true
  config:
    include_patterns: ["book/**"] # coursework/ holds the solutions
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [figures.js, tables.js]
    templates_path: [book/_ext]
    html_favicon: book/_static/favicon.svg
    html_theme_options:
      back_to_top_button: false # it floats over the experiments' numbers
      navbar_persistent: [] # a second search bar
      use_fullscreen_button: false
    myst_heading_anchors: 3
    suppress_warnings: [myst.header] # "#### Answers" skips a level, and becomes a fold
    default_role: py:obj # `name` in a docstring links to that name
    autodoc_default_options:
      exclude-members: set_fit_request, set_score_request # added by scikit-learn
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_google_docstring: false
    napoleon_custom_sections: [[Attributes, params_style]] # keeps the _ of cv_
    napoleon_use_param: false
    napoleon_use_rtype: false
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
