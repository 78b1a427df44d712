package dev.ingot.builder.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.Inode;
import dev.ingot.profile.ImageFile.Owner;
import dev.ingot.system.Failure;
import dev.ingot.system.Progress;
import dev.ingot.trust.CaCertificate;
import dev.ingot.trust.JavaTrustStore;
import dev.ingot.trust.TrustStoreLayout;
import dev.ingot.trust.TrustVariables;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Computes the files that update-ca-certificates or update-ca-trust would write. */
final class TrustEntries {

  private final FileIndex base;
  private final SourceLocation location;
  private final Progress progress;
  private final TrustStoreLayout layout;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  private TrustEntries(FileIndex base, SourceLocation location, Progress progress) {
    this.base = base;
    this.location = location;
    this.progress = progress;
    this.layout =
        base.find("/etc/pki/ca-trust").isPresent()
            ? TrustStoreLayout.RED_HAT
            : TrustStoreLayout.DEBIAN;
  }

  static List<Entry> of(List<Located<CaCertificate>> wanted, FileIndex base, Progress progress) {
    TrustEntries trust = new TrustEntries(base, wanted.get(0).location(), progress);
    List<CaCertificate> roots = wanted.stream().map(Located::value).toList();
    trust.addToBundle(roots);
    roots.forEach(trust::addAnchor);
    trust.addToJava(roots);
    return List.copyOf(trust.entries.values());
  }

  private void addToBundle(List<CaCertificate> roots) {
    String path = base.resolve(layout.bundle());
    Optional<Inode> existing = base.at(path);
    if (!path.startsWith("/etc/") || (existing.isPresent() && existing.get().content().isEmpty())) {
      throw Failure.input(
          "%s: cannot add to the base's %s, which is not a file of up to 2 MB under /etc. trust needs a base of the Debian or Red Hat family"
              .formatted(location, layout.bundle()));
    }
    StringBuilder bundle =
        new StringBuilder(
            new String(existing.flatMap(Inode::content).orElse(new byte[0]), ISO_8859_1));
    if (bundle.isEmpty()) {
      progress.warn(
          location
              + ": the base has no public roots, so the image will trust these certificates alone."
              + " To have both, install ca-certificates, under \"packages\" or in your Containerfile");
    } else if (bundle.charAt(bundle.length() - 1) != '\n') {
      bundle.append('\n');
    }
    roots.stream()
        .map(CaCertificate::pem)
        .filter(pem -> bundle.indexOf(pem) < 0)
        .forEach(bundle::append);
    replace(path, bundle.toString().getBytes(ISO_8859_1));
    if (!base.resolve(TrustVariables.BUNDLE).equals(path)) {
      link(TrustVariables.BUNDLE, layout.bundle());
    }
  }

  /** A later run of the update command starts from the anchors, and so keeps ours. */
  private void addAnchor(CaCertificate root) {
    String anchor = layout.anchors() + "/" + root.fileName() + ".crt";
    String name = root.fileName() + ".pem";
    entries.put(anchor, Entry.text(anchor, root.pem()));
    link(layout.hashedDirectory() + "/" + name, anchor);
    // Certificates with the same subject, as after a renewal, get consecutive numbers.
    for (int number = 0; ; number++) {
      String hashed = layout.hashedDirectory() + "/" + root.subjectHash() + "." + number;
      Optional<Inode> taken =
          base.at(
              base.resolve(layout.hashedDirectory()) + hashed.substring(hashed.lastIndexOf('/')));
      if (!entries.containsKey(hashed)
          && taken.map(inode -> inode.target().equals(name)).orElse(true)) {
        link(hashed, name);
        return;
      }
    }
  }

  private void addToJava(List<CaCertificate> roots) {
    String path = base.resolve(layout.javaTrustStore());
    if (path.startsWith("/etc/") && base.at(path).isPresent()) {
      base.at(path)
          .flatMap(Inode::content)
          .flatMap(store -> JavaTrustStore.withCertificates(store, roots))
          .ifPresentOrElse(
              store -> replace(path, store),
              () ->
                  progress.warn(
                      "%s: Java will not trust these certificates: its %s cannot be opened with the usual password"
                          .formatted(location, path)));
    }
  }

  private void replace(String path, byte[] content) {
    int mode = base.at(path).map(Inode::mode).orElse(0644);
    entries.put(path, new Entry(path, new Entry.Bytes(content), mode, Owner.ROOT));
  }

  private void link(String path, String target) {
    entries.put(path, Entry.link(path, target));
  }
}
