root: true
extends: eslint:recommended
env: {browser: true, es2020: true}
parserOptions: {ecmaVersion: 2020}
rules:
  # The scripts share one scope. tsc sees them together, and finds the names that none defines.
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  curly: error
  eqeqeq: error
  max-len: [error, 100]
  no-var: error
  prefer-const: error
  # Users' names must stay text.
  no-eval: error
  no-restricted-properties:
    [error, {property: innerHTML}, {property: outerHTML}, {property: insertAdjacentHTML}]
