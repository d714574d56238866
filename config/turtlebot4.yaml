# A TurtleBot 4, Standard or Lite, under turtlebot4_navigation, with or without a namespace.
# Add a camera's file over this one.
/**/navigator:
  ros__parameters:
    controller: nav2
    pose_source: tf
    mount_source: tf           # the lidar is turned by 90 degrees, which TF knows
    world_frame: map
    robot_frame: base_link
    arrival_tolerance: 0.45    # metres; Nav2 stops within 0.25 m of a point that it may have moved
    move_timeout: 90.0         # seconds, at 0.26 m/s and with room for Nav2's recoveries
    qos:
      scan: best_effort
      odometry: best_effort    # as the Create 3 base publishes
    waypoints:
      source: scan
      robot_radius: 0.22       # metres; over the 0.175 in Nav2
      infinite_range: unknown  # the RPLIDAR writes +Inf for a failed reading; use clear in Gazebo
