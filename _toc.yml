# A chapter's number is the one in its file name: see tools/website/sphinxext/numbering.py.
format: jb-book
root: book/index
parts:
  - caption: Before you start
    chapters:
      - file: book/00-tools
  - caption: I. The perceptron
    chapters:
      - file: book/01-perceptron
      - file: book/02-dual-perceptron
      - file: book/revision-perceptron
  - caption: II. Support vector machines
    chapters:
      - file: book/03-hard-margin
      - file: book/04-soft-margin
      - file: book/05-kernels
      - file: book/06-smo
      - file: book/revision-svm
  - caption: III. Probabilistic models
    chapters:
      - file: book/07-logistic-regression
      - file: book/08-regularisation
      - file: book/09-newton
      - file: book/10-maximum-entropy
      - file: book/11-iterative-scaling
      - file: book/12-softmax
      - file: book/13-glm
      - file: book/revision-probabilistic
  - caption: IV. Practice
    chapters:
      - file: book/14-practice
      - file: book/15-fast-solvers
  - caption: V. Further questions
    chapters:
      - file: book/16-generalisation
      - file: book/17-sparse-models
      - file: book/18-neighbours
  - caption: Try it yourself
    chapters:
      - file: book/playground
      - file: book/progress
  - caption: For teachers
    chapters:
      - file: book/teaching
      - file: book/schedules
      - file: book/rubrics
  - caption: Reference
    chapters:
      - file: book/questions
      - file: book/notation
      - file: book/glossary
      - file: book/equations
      - file: book/api
      - file: book/references
