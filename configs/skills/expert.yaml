version: 1
reaction: 0.1 # seconds from first sight to first shot
first_aim: 2 # degrees of error at first sight
settled_aim: 0.4 # and after long tracking
settling: 0.4 # seconds
turn_speed: 720 # degrees a second
