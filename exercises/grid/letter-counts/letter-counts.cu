constexpr int BINS = 128;

// Adds to counts[code] the number of times that `code` occurs in the text.
// Every code is below BINS. A few blocks of 64 threads, whatever n is.
// Spread the text over all threads. A block may update each count only once.
__global__ void count_letters(const unsigned char *text, int n, int *counts)
{
    // Write your code here.
}
