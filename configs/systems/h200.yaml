# H200s on PCIe 5.0 x16 and an NVLink switch.
version: 1
preset: h100
gpu:
  preset: h200
