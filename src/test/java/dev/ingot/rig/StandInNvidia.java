package dev.ingot.rig;

import java.util.List;

/** NVIDIA's packages by their names and paths, and synthetic output in the forms of nvidia-smi. */
public final class StandInNvidia {
  private static final String HOME = "/usr/local/cuda-12.9";

  private StandInNvidia() {}

  /** CUDA's runtime, and a compiler that needs its header and its input, and compiles nothing. */
  public static List<StandInPackage> cuda() {
    return List.of(
        new StandInPackage("cuda-cudart-devel-12-9", "12.9.79-1")
            .file(HOME + "/include/cuda_runtime.h", "")
            .afterInstall(StandInEl9.library(HOME + "/lib64/libcudart.so.12")),
        new StandInPackage("cuda-nvcc-12-9", "12.9.86-1")
            .file(
                HOME + "/bin/nvcc",
                """
                #!/bin/sh -e
                while [ "$1" != -o ]; do shift; done
                cat "${0%/*}/../include/cuda_runtime.h" "$3" >/dev/null
                cp /bin/true "$2"
                """));
  }

  /** The CSV for that GPU, with one field of its health. */
  public static String query(String field, String value) {
    return "index, name, pci.bus_id, %s\n0, NVIDIA Stand-in, 00000000:19:00.0, %s\n\n"
        .formatted(field, value);
  }

  /** The table for one GPU. */
  public static String table(String cuda, String uncorrected) {
    return "| NVIDIA-SMI 580.178.04    Driver Version: 580.178.04    CUDA Version: %s |\n%s| Processes: |\n"
        .formatted(cuda, rows(0, "19", uncorrected));
  }

  /** The three rows that the table has for a GPU. */
  public static String rows(int index, String bus, String uncorrected) {
    return """
        |   %d  NVIDIA Stand-in            On  |   00000000:%s:00.0 Off |      %s |
        | N/A   27C    P0         72W /  700W |       1MiB /  81559MiB |   0%%   Default |
        |                                     |                        |       Disabled |
        """
        .formatted(index, bus, uncorrected);
  }
}
