"""Usage: reflect_dxc.py LIBDXCOMPILER SHADER CALLS

Prints the nanoseconds that so many calls of IDxcUtils::CreateReflection take, each with the
release of its result. No field is asked for.
"""

import ctypes
import sys
import time
import uuid

UTILS_CLASS = uuid.UUID("6245d6af-66e0-48fd-80b4-4d271796748c").bytes_le
UTILS = uuid.UUID("4605c4cb-2019-492a-ada4-65f20bb7d67f").bytes_le
UNKNOWN = uuid.UUID("00000000-0000-0000-c000-000000000046").bytes_le
RELEASE, CREATE_REFLECTION = 2, 13


class DxcBuffer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("encoding", ctypes.c_uint)]


def method(interface, slot, parameters):
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
    return ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * parameters)(table[slot])


def main(library, shader, calls):
    utils, reflection = ctypes.c_void_p(), ctypes.c_void_p()
    if ctypes.CDLL(library).DxcCreateInstance(UTILS_CLASS, UTILS, ctypes.byref(utils)):
        sys.exit("the library has no IDxcUtils")
    with open(shader, "rb") as file:
        data = file.read()
    create = method(utils, CREATE_REFLECTION, 4)
    arguments = (utils, ctypes.byref(DxcBuffer(data, len(data), 0)), UNKNOWN, ctypes.byref(reflection))
    if create(*arguments):
        sys.exit("DXC cannot reflect the shader")
    release = method(reflection, RELEASE, 1)

    start = time.perf_counter_ns()
    for _ in range(int(calls)):
        release(reflection)
        create(*arguments)
    print(time.perf_counter_ns() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
