version: 1
reaction: 0.25 # seconds from first sight to first shot
first_aim: 4 # degrees of error at first sight
settled_aim: 1.1 # and after long tracking
settling: 0.6 # seconds
turn_speed: 360 # degrees a second
