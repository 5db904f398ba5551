int inner_status() { return 0; }
