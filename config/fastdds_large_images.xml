<?xml version="1.0" encoding="UTF-8"?>
<!-- Shared memory that holds whole raw panoramas. Name this file in
     FASTRTPS_DEFAULT_PROFILES_FILE, for the camera's driver and for the navigator. UDP stays on,
     because nodes without this file, and those on other computers, are discovered through it. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>panoramas</transport_id>
      <type>SHM</type>
      <segment_size>50331648</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>network</transport_id>
      <type>UDPv4</type>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="large_images" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>panoramas</transport_id>
        <transport_id>network</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
