# Every straight line leads through the centre, and all set out at once.
title: A hundred cross a circle
seconds: 35
objects:
  - {floor: [-30, -30, 30, 30]}
actors:
  - {name: walker, count: 100, circle: 24, go_across: [0, 0, 0]}
