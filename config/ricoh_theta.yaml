# A Ricoh Theta V, Z1 or X through stella-cv/theta_driver, which stamps a frame after decoding it.
/**/navigator:
  ros__parameters:
    topics:
      image: image_raw
    camera:
      projection: equirectangular
      delay: 0.4  # seconds; users report 0.25 over USB and 0.4 over Wi-Fi for the Theta X
      yaw: 0.0    # 3.1416 if the preview shows the rear at "forward"
