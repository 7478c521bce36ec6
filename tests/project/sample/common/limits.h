enum { THREADS = 2 };
