# A TurtleBot3 under turtlebot3_bringup and turtlebot3_navigation2, with an LDS-01 or an LDS-02.
# Add a camera's file over this one. docs/robot.md says what changes in a namespace.
/**/navigator:
  ros__parameters:
    controller: nav2
    pose_source: tf
    mount_source: tf
    world_frame: map
    robot_frame: base_link
    arrival_tolerance: 0.45  # metres; Nav2 stops within 0.25 m of a point that it may have moved
    move_timeout: 90.0       # seconds, at 0.22 m/s and with room for Nav2's recoveries
    qos:
      scan: best_effort      # as both lidars' drivers publish
      odometry: reliable     # as turtlebot3_node publishes
    waypoints:
      source: scan
      robot_radius: 0.25     # metres; over the Waffle's 0.22 in Nav2. A Burger can do with 0.15
      zero_range: clear      # both lidars write 0.0 where nothing is within their reach
