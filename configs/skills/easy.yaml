version: 1
reaction: 0.8 # seconds from first sight to first shot
first_aim: 12 # degrees of error at first sight
settled_aim: 3.5 # and after long tracking
settling: 1.2 # seconds
turn_speed: 180 # degrees a second
