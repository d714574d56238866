# An Insta360 X2 or X3 through ai4ce/insta360_ros_driver. Run its decoder node: the camera's own
# stream is H.264. Its stitcher is not needed.
/**/navigator:
  ros__parameters:
    topics:
      image: dual_fisheye/image
    camera:
      projection: dual_fisheye
      fisheye_field: 3.32   # radians; adjust it until the preview's seams close
      fisheye_turn: 1.5708  # 0.0 if the preview lies on its side
      delay: 1.2            # seconds; users report 0.2 in the best mode, and over 1 in others
