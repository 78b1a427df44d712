package dev.ingot.cli;

import dev.ingot.check.Kind;
import dev.ingot.check.Vendor;
import dev.ingot.check.vendor.Vendors;
import dev.ingot.profile.Starter;
import dev.ingot.system.Failure;
import dev.ingot.system.Sh;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "init", description = "Write a starter profile, and the schema that editors read.")
final class InitCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;

  @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: ingot.yaml.")
  private Path file = Path.of("ingot.yaml");

  @Option(
      names = "--vendor",
      paramLabel = "VENDOR",
      completionCandidates = VendorNames.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: no accelerator.")
  private @Nullable String vendor;

  @Option(names = "--kind", paramLabel = "KIND", description = "container (the default) or bootc.")
  private Kind kind = Kind.CONTAINER;

  static final class VendorNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Vendors.ALL.stream().map(Vendor::name).iterator();
    }
  }

  @Override
  public void run() {
    new Starter(ingot.profiles(), ingot.invocation().cleanup())
        .write(
            file,
            Failure.reading(
                "--vendor", () -> Optional.ofNullable(vendor).map(Vendors.SCHEMA::parse)),
            kind);
    ingot
        .invocation()
        .progress()
        .note(
            "Wrote %s. Edit it, and then run: ingot build %s"
                .formatted(file, Sh.quote(file.toString())));
  }
}
