# A TurtleBot-like robot that runs Nav2 with its default frames. turtlebot3.yaml and
# turtlebot4.yaml fit those robots more closely. Add a camera's file over this one.
/**/navigator:
  ros__parameters:
    controller: nav2
    pose_source: tf
    mount_source: tf
    world_frame: map
    robot_frame: base_link
    arrival_tolerance: 0.45  # metres; Nav2 stops within 0.25 m of a point that it may have moved
    move_timeout: 90.0       # seconds, with room for Nav2's recoveries
    waypoints:
      source: scan
      robot_radius: 0.25     # metres; a little over the costmap's 0.22
      zero_range: clear      # a TurtleBot3's lidar writes 0.0 where nothing is within its reach
