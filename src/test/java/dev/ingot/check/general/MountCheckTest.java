package dev.ingot.check.general;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Blame;
import dev.ingot.check.Finding;
import dev.ingot.check.Status;
import dev.ingot.rig.Judge;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountCheckTest {
  private static final String MOUNTS =
      """
      1 0 0:1 / / rw shared:1 - overlay overlay rw
      2 1 8:1 /x /my\\040cache rw - ext4 /dev/sda1 rw
      3 1 0:9 / /my\\040cache rw master:2 - nfs4 server:/x rw
      """;

  @ParameterizedTest
  @CsvSource({
    "/my cache/hf, written, PASS, writable nfs4 mount",
    "/my cache, '', FAIL, cannot be written",
    "/my cache2, written, FAIL, a plain directory"
  })
  void aDirectoryMustBeOnAWritableMountOfItsOwn(
      String directory, String last, Status status, String summary) {
    Finding finding =
        Judge.of("{type: mount, path: /c}")
            .image(0, "directory\t" + directory + "\n" + MOUNTS + last);

    assertThat(finding.status()).isEqualTo(status);
    assertThat(finding.summary()).contains(summary);
    assertThat(finding.blame()).isNotEqualTo(Optional.of(Blame.IMAGE));
  }

  @ParameterizedTest
  @CsvSource({
    "/var/lib/docker/volumes/@/_data, FAIL",
    "/var/lib/containerd/io.containerd.grpc.v1.cri/containers/@/volumes/@, FAIL",
    "/var/lib/docker/volumes/models/_data, PASS",
    "/var/lib/docker/volumes/@/_data/cache, PASS"
  })
  void theImagesOwnVolumeIsNoMountOfTheHost(String source, Status status) {
    String mount =
        "4 1 8:1 %s /c rw - ext4 /dev/sda1 rw\n".formatted(source.replace("@", "0f".repeat(32)));

    assertThat(
            Judge.of("{type: mount, path: /c}")
                .image(0, "directory\t/c\n" + MOUNTS + mount + "written")
                .status())
        .isEqualTo(status);
  }

  @Test
  void noListOfMountsIsAnError() {
    assertThat(Judge.of("{type: mount, path: /c}").image(0, "directory\t/c\nwritten").status())
        .isEqualTo(Status.ERROR);
  }
}
