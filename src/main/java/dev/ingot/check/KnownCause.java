package dev.ingot.check;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A message of a vendor's runtime that explains a failure, whichever program printed it.
 *
 * @param summary follows the program's name. $1 stands for the message's first group
 */
public record KnownCause(Pattern message, Source source, String summary, String remedy) {
  /** Where the cause lies. The driver belongs to whatever supplies the kernel. */
  public enum Source {
    IMAGE,
    DRIVER,
    HOST
  }

  private static final List<KnownCause> ALL =
      List.of(
          new KnownCause(
              Pattern.compile("rocBLAS error: Cannot read .* for GPU arch ?: (gfx\\w+)"),
              Source.IMAGE,
              "cannot run: rocBLAS has no kernels for $1",
              "Install a ROCm, or a build of the framework, that supports this GPU."),
          new KnownCause(
              Pattern.compile("failed to find matching Habana IB device"),
              Source.DRIVER,
              "cannot acquire a card that has no RDMA device",
              "Load habanalabs_ib. The \"rdma\" check gives details."),
          new KnownCause(
              Pattern.compile("(?i)system not yet initialized|CUDA_ERROR_SYSTEM_NOT_READY"),
              Source.DRIVER,
              "cannot start CUDA: the system is not yet initialized (error 802)",
              "On a machine with NVSwitches, start the nvidia-fabricmanager that matches the driver."),
          new KnownCause(
              Pattern.compile("(?:Resizable BAR not|Small BAR) detected for device (\\S+)"),
              Source.HOST,
              "cannot use $1, because Resizable BAR is off",
              "Turn on \"Resizable BAR\" and \"Above 4G decoding\" in the machine's firmware."),
          new KnownCause(
              Pattern.compile("(?i)PCIe atomics not enabled"),
              Source.HOST,
              "cannot run on a GPU whose slot has no PCIe atomics",
              "Use a slot that is wired to the processor. A virtual machine must pass atomics through."),
          new KnownCause(
              Pattern.compile("uncorrectable (ECC|NVLink) error (?:encountered|detected)"),
              Source.HOST,
              "met an uncorrectable $1 error",
              "Reset the GPU. The kernel log gives details."));

  /**
   * The failure that the image's output explains. Only for a program that has failed, because some
   * of the messages are also printed as warnings.
   */
  public static Optional<Finding> explain(String program, Evidence evidence) {
    String text = evidence.image().text();
    for (KnownCause cause : ALL) {
      Matcher found = cause.message.matcher(text);
      if (found.find()) {
        String detail = found.groupCount() == 0 ? "" : found.group(1);
        return Optional.of(
            Finding.fail("%s %s", program, cause.summary.replace("$1", detail))
                .blaming(
                    switch (cause.source) {
                      case IMAGE -> Blame.IMAGE;
                      case DRIVER -> evidence.kernelOwner();
                      case HOST -> Blame.HOST;
                    })
                .remedy(cause.remedy));
      }
    }
    return Optional.empty();
  }
}
