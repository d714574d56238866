# A Ricoh Theta S, which streams two fisheye circles at the top of a 16:9 frame.
/**/navigator:
  ros__parameters:
    topics:
      image: image_raw
    camera:
      projection: dual_fisheye
      fisheye_field: 3.45   # radians; where the seams of a real frame agree best
      fisheye_turn: 1.5708
      delay: 0.4            # seconds
      yaw: 0.0              # 3.1416 if the preview shows the rear at "forward"
