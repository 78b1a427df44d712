package dev.ingot.verify;

import static dev.ingot.engine.EngineKind.DOCKER;
import static dev.ingot.engine.EngineKind.PODMAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.check.Cards;
import dev.ingot.check.Output;
import dev.ingot.check.vendor.Vendors;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class DeviceOptionsTest {
  private static final Cards AMD =
      cards(
          "rocm",
          "node\tcard\t/dev/dri/renderD128\t110\nnode\tcard\t/dev/dri/renderD129\t110\nnode\tcommon\t/dev/kfd\t44\n");
  private static final Cards NVIDIA =
      cards("nvidia", "node\tcard\t/dev/nvidia0\t0\nnode\tcard\t/dev/nvidia1\t0\n");
  private static final Cards RAISABLE =
      cards("nvidia", "node\tcard\t/dev/nvidia0\t0\nlimits\traisable\n");
  private static final OptionalInt ALL = OptionalInt.empty();

  @Test
  void passesEachNodeAndEachGroupOnceByItsNumber() {
    assertThat(new DeviceOptions(DOCKER, false).forCards(AMD, ALL))
        .containsSequence(
            "--device=/dev/dri/renderD128",
            "--device=/dev/dri/renderD129",
            "--device=/dev/kfd",
            "--group-add=110",
            "--group-add=44");
  }

  @Test
  void withholdsSpareCardsButNoCommonNode() {
    assertThat(new DeviceOptions(DOCKER, false).forCards(AMD, OptionalInt.of(1)))
        .contains("--device=/dev/dri/renderD128", "--device=/dev/kfd")
        .doesNotContain("--device=/dev/dri/renderD129");
  }

  @Test
  void rootlessPodmanKeepsTheUsersOwnGroups() {
    assertThat(new DeviceOptions(PODMAN, true).forCards(AMD, ALL))
        .filteredOn(option -> option.startsWith("--group-add"))
        .containsExactly("--group-add=keep-groups");
  }

  @Test
  void aToolkitBringsItsOwnNodes() {
    assertThat(new DeviceOptions(DOCKER, false).forCards(NVIDIA, ALL)).contains("--gpus=all");
    assertThat(new DeviceOptions(DOCKER, false).forCards(NVIDIA, OptionalInt.of(1)))
        .contains("--gpus=1");
    assertThat(new DeviceOptions(PODMAN, false).forCards(NVIDIA, OptionalInt.of(1)))
        .filteredOn(option -> option.startsWith("--device"))
        .containsExactly("--device=nvidia.com/gpu=0");
  }

  @Test
  void asksForNothingOnAMachineWithNoCard() {
    assertThat(new DeviceOptions(DOCKER, false).forCards(cards("nvidia", ""), ALL)).isEmpty();
  }

  @Test
  void givesWhatTheVendorsOwnRunLineGives() {
    assertThat(new DeviceOptions(DOCKER, false).forCards(AMD, ALL))
        .contains("--ipc=host", "--cap-add=sys_ptrace", "--security-opt=seccomp=unconfined");
    assertThat(new DeviceOptions(DOCKER, false).forCards(RAISABLE, ALL))
        .contains("--ipc=host", "--ulimit=memlock=-1:-1", "--ulimit=stack=67108864:67108864");
  }

  @Test
  void asksForNoLimitThatWouldStopTheContainerFromStarting() {
    assertThat(new DeviceOptions(PODMAN, true).forCards(RAISABLE, ALL))
        .contains("--ipc=host")
        .noneMatch(option -> option.startsWith("--ulimit"));
    assertThat(new DeviceOptions(DOCKER, false).forCards(NVIDIA, ALL))
        .contains("--ipc=host")
        .noneMatch(option -> option.startsWith("--ulimit"));
  }

  private static Cards cards(String vendor, String listing) {
    return Cards.parse(Vendors.SCHEMA.parse(vendor), new Output(0, listing, ""));
  }
}
