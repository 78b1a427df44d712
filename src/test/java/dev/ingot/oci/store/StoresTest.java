package dev.ingot.oci.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Reference;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.registry.FaultyProxy;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StoresTest {
  @RegisterExtension final TestRun run = new TestRun();

  /** A repository of candidates has images, but never that tag. */
  @Test
  void aNameWithNoTagIsSaidToMeanLatest() throws IOException {
    try (FaultyProxy empty = new FaultyProxy("127.0.0.1:1")) {
      empty.on("GET|HEAD", FaultyProxy.ALWAYS, it -> it.answer(404, ""));
      Reference untagged = Reference.parse(empty.address() + "/candidates");

      assertThatThrownBy(() -> run.stores().manifest(untagged))
          .hasMessageContaining("was not found under the tag latest");
      assertThatThrownBy(() -> run.stores().manifest(untagged.withTag("v1")))
          .hasMessageEndingWith(":v1 was not found");
    }
  }
}
