# Every AES and field variant, small and with ragged ends: for checking results, not timings.
version: 1
cases:
  aes-stages-serial-ecb-128:
    span: total
    workload: {name: aes, mapping: stages, sync: serial, size: 20016, chunk: 8 KiB,
      mode: ecb, key: &key128 2b7e151628aed2a6abf7158809cf4f3c}
  aes-stages-serial-ecb-192:
    span: total
    workload: {name: aes, mapping: stages, sync: serial, size: 20016, chunk: 8 KiB,
      mode: ecb, key: &key192 8e73b0f7da0e6452c810f32b809079e562f8ead2522c6b7b}
  aes-stages-serial-ecb-256:
    span: total
    workload: {name: aes, mapping: stages, sync: serial, size: 20016, chunk: 8 KiB,
      mode: ecb, key: &key256 603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4}
  aes-stages-serial-ctr-128:
    span: total
    workload: {name: aes, mapping: stages, sync: serial, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key128, iv: &iv 00000000000000ffffffffffffffff80}
  aes-stages-serial-ctr-192:
    span: total
    workload: {name: aes, mapping: stages, sync: serial, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key192, iv: *iv}
  aes-stages-serial-ctr-256:
    span: total
    workload: {name: aes, mapping: stages, sync: serial, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key256, iv: *iv}
  aes-stages-drain-ecb-128:
    span: total
    workload: {name: aes, mapping: stages, sync: drain, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key128}
  aes-stages-drain-ecb-192:
    span: total
    workload: {name: aes, mapping: stages, sync: drain, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key192}
  aes-stages-drain-ecb-256:
    span: total
    workload: {name: aes, mapping: stages, sync: drain, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key256}
  aes-stages-drain-ctr-128:
    span: total
    workload: {name: aes, mapping: stages, sync: drain, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key128, iv: *iv}
  aes-stages-drain-ctr-192:
    span: total
    workload: {name: aes, mapping: stages, sync: drain, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key192, iv: *iv}
  aes-stages-drain-ctr-256:
    span: total
    workload: {name: aes, mapping: stages, sync: drain, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key256, iv: *iv}
  aes-stages-events-ecb-128:
    span: total
    workload: {name: aes, mapping: stages, sync: events, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key128}
  aes-stages-events-ecb-192:
    span: total
    workload: {name: aes, mapping: stages, sync: events, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key192}
  aes-stages-events-ecb-256:
    span: total
    workload: {name: aes, mapping: stages, sync: events, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key256}
  aes-stages-events-ctr-128:
    span: total
    workload: {name: aes, mapping: stages, sync: events, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key128, iv: *iv}
  aes-stages-events-ctr-192:
    span: total
    workload: {name: aes, mapping: stages, sync: events, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key192, iv: *iv}
  aes-stages-events-ctr-256:
    span: total
    workload: {name: aes, mapping: stages, sync: events, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key256, iv: *iv}
  aes-data-serial-ecb-128:
    span: total
    workload: {name: aes, mapping: data, sync: serial, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key128}
  aes-data-serial-ecb-192:
    span: total
    workload: {name: aes, mapping: data, sync: serial, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key192}
  aes-data-serial-ecb-256:
    span: total
    workload: {name: aes, mapping: data, sync: serial, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key256}
  aes-data-serial-ctr-128:
    span: total
    workload: {name: aes, mapping: data, sync: serial, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key128, iv: *iv}
  aes-data-serial-ctr-192:
    span: total
    workload: {name: aes, mapping: data, sync: serial, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key192, iv: *iv}
  aes-data-serial-ctr-256:
    span: total
    workload: {name: aes, mapping: data, sync: serial, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key256, iv: *iv}
  aes-data-drain-ecb-128:
    span: total
    workload: {name: aes, mapping: data, sync: drain, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key128}
  aes-data-drain-ecb-192:
    span: total
    workload: {name: aes, mapping: data, sync: drain, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key192}
  aes-data-drain-ecb-256:
    span: total
    workload: {name: aes, mapping: data, sync: drain, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key256}
  aes-data-drain-ctr-128:
    span: total
    workload: {name: aes, mapping: data, sync: drain, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key128, iv: *iv}
  aes-data-drain-ctr-192:
    span: total
    workload: {name: aes, mapping: data, sync: drain, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key192, iv: *iv}
  aes-data-drain-ctr-256:
    span: total
    workload: {name: aes, mapping: data, sync: drain, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key256, iv: *iv}
  aes-data-events-ecb-128:
    span: total
    workload: {name: aes, mapping: data, sync: events, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key128}
  aes-data-events-ecb-192:
    span: total
    workload: {name: aes, mapping: data, sync: events, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key192}
  aes-data-events-ecb-256:
    span: total
    workload: {name: aes, mapping: data, sync: events, size: 20016, chunk: 8 KiB,
      mode: ecb, key: *key256}
  aes-data-events-ctr-128:
    span: total
    workload: {name: aes, mapping: data, sync: events, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key128, iv: *iv}
  aes-data-events-ctr-192:
    span: total
    workload: {name: aes, mapping: data, sync: events, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key192, iv: *iv}
  aes-data-events-ctr-256:
    span: total
    workload: {name: aes, mapping: data, sync: events, size: 20011, chunk: 8 KiB,
      mode: ctr, key: *key256, iv: *iv}
  field-add-fr-aos:
    span: total
    workload: {name: field, op: add, field: fr, layout: aos, elements: 2001}
  field-add-fr-soa:
    span: total
    workload: {name: field, op: add, field: fr, layout: soa, elements: 2001}
  field-add-fq-aos:
    span: total
    workload: {name: field, op: add, field: fq, layout: aos, elements: 2001}
  field-add-fq-soa:
    span: total
    workload: {name: field, op: add, field: fq, layout: soa, elements: 2001}
  field-sub-fr-aos:
    span: total
    workload: {name: field, op: sub, field: fr, layout: aos, elements: 2001}
  field-sub-fr-soa:
    span: total
    workload: {name: field, op: sub, field: fr, layout: soa, elements: 2001}
  field-sub-fq-aos:
    span: total
    workload: {name: field, op: sub, field: fq, layout: aos, elements: 2001}
  field-sub-fq-soa:
    span: total
    workload: {name: field, op: sub, field: fq, layout: soa, elements: 2001}
  field-mul-fr-aos:
    span: total
    workload: {name: field, op: mul, field: fr, layout: aos, elements: 2001}
  field-mul-fr-soa:
    span: total
    workload: {name: field, op: mul, field: fr, layout: soa, elements: 2001}
  field-mul-fq-aos:
    span: total
    workload: {name: field, op: mul, field: fq, layout: aos, elements: 2001}
  field-mul-fq-soa:
    span: total
    workload: {name: field, op: mul, field: fq, layout: soa, elements: 2001}
