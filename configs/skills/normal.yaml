version: 1
reaction: 0.4 # seconds from first sight to first shot
first_aim: 7 # degrees of error at first sight
settled_aim: 2 # and after long tracking
settling: 0.8 # seconds
turn_speed: 270 # degrees a second
