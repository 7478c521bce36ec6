extern "C" int cufftDestroy(int);

int peek(const int *value)
{
    return value ? *value : cufftDestroy(0);
}
