package dev.ingot.builder.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.rig.RecordingProgress;
import dev.ingot.rig.TestCa;
import dev.ingot.rig.TestLayer;
import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.TrustStoreLayout;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustEntriesTest {
  @TempDir Path directory;
  private final RecordingProgress progress = new RecordingProgress();

  @Test
  void javaGetsTheRootInAdditionToItsOwnAndTheBytesDoNotDependOnTheTime() throws Exception {
    CaCertificate own = root("Public");
    CaCertificate added = root("Proxy");
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("public", own.certificate());
    ByteArrayOutputStream cacerts = new ByteArrayOutputStream();
    store.store(cacerts, "changeit".toCharArray());
    TestLayer base =
        new TestLayer()
            .file("etc/ssl/certs/ca-certificates.crt", own.pem().strip())
            .file("etc/ssl/certs/java/cacerts", cacerts.toByteArray());

    Map<String, Entry.Content> entries = entriesFor(base, added);

    store.load(
        new ByteArrayInputStream(bytes(entries, TrustStoreLayout.DEBIAN.javaTrustStore())),
        "changeit".toCharArray());
    assertThat(store.getCertificate("public")).isEqualTo(own.certificate());
    assertThat(store.getCreationDate(store.getCertificateAlias(added.certificate())).toInstant())
        .isEqualTo(Instant.EPOCH);
    assertThat(bytes(entries, TrustStoreLayout.DEBIAN.bundle()))
        .asString(UTF_8)
        .isEqualTo(own.pem() + added.pem());
  }

  @Test
  void aRenewedRootOfTheSameNameTakesTheNextFreeNumber() throws IOException {
    CaCertificate old = root("Proxy");
    CaCertificate renewed = root("Proxy");
    String hashed = "/etc/ssl/certs/" + old.subjectHash();

    Map<String, Entry.Content> entries =
        entriesFor(new TestLayer().link(hashed + ".0", "other.pem"), old, renewed);

    assertThat(entries)
        .doesNotContainKey(hashed + ".0")
        .containsEntry(hashed + ".1", new Entry.Link(old.fileName() + ".pem"))
        .containsEntry(hashed + ".2", new Entry.Link(renewed.fileName() + ".pem"));
  }

  @Test
  void aBundleThatLeadsOutOfEtcIsRefusedRatherThanReplaced() {
    TestLayer suse = new TestLayer().link("etc/ssl/certs", "/var/lib/ca-certificates/pem");
    assertThatThrownBy(() -> entriesFor(suse, root("Proxy")))
        .hasMessageContaining("Debian or Red Hat family");
  }

  private CaCertificate root(String name) {
    return new CaCertificate(new TestCa(directory, name).root());
  }

  private Map<String, Entry.Content> entriesFor(TestLayer base, CaCertificate... roots)
      throws IOException {
    List<Located<CaCertificate>> wanted =
        Stream.of(roots).map(root -> new Located<>(root, SourceLocation.of("p.yaml"))).toList();
    return TrustEntries.of(wanted, TestLayer.fileIndex(base), progress).stream()
        .collect(Collectors.toMap(Entry::path, Entry::content));
  }

  private static byte[] bytes(Map<String, Entry.Content> entries, String path) {
    return ((Entry.Bytes) entries.get(path)).bytes();
  }
}
