version: 1
about: A soldier that heals early and gives danger a wide berth.
extends: soldier

tuning: {caution: 6}
conditions:
  hurt: {below: 0.7, until: 0.9}
phrases:
  accept: [If it is safe.]
