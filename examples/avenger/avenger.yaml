version: 1
about: A soldier that goes back to where it last died.
extends: soldier

schemes:
  grudge: {seconds: 45}
actions:
  return_to_grave: {within: 1.5}
phrases:
  at_grave: [Now where are you?]
