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

@Command(name = "init", description = "Write a starter profile, and a JSON Schema for editors.")
final class InitCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "The profile to write. Default: ingot.yaml.")
  private Path file = Path.of("ingot.yaml");

  @Option(
      names = "--vendor",
      paramLabel = "VENDOR",
      completionCandidates = VendorNames.class,
      description = "The accelerator's vendor: ${COMPLETION-CANDIDATES}. Default: no accelerator.")
  private @Nullable String vendor;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "container (the default), or bootc for a bootable image.")
  private Kind kind = Kind.CONTAINER;

  static final class VendorNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Vendors.ALL.stream().map(Vendor::name).iterator();
    }
  }

  @Override
  public void run() {
    Optional<Vendor> chosen =
        Failure.reading("--vendor", () -> Optional.ofNullable(vendor).map(Vendors.SCHEMA::parse));
    new Starter(ingot.profiles(), ingot.invocation().cleanup()).write(file, chosen, kind);
    String next = "ingot build " + Sh.quote(file.toString());
    ingot.invocation().progress().note("Wrote " + file + ". Edit it, and then run: " + next);
  }
}
