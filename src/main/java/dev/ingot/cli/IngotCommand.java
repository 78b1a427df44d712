package dev.ingot.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.ingot.cli.console.Terminal;
import dev.ingot.engine.EngineChoice;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageFinder;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.store.Stores;
import dev.ingot.profile.ProfileLoader;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import dev.ingot.trust.CertificateFile;
import dev.ingot.yaml.ScalarSchema;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;

/** The options that every command takes, and the shared objects that are built from them. */
@Command(
    name = "ingot",
    description =
        "Builds images for AI accelerators, verifies that they work, and publishes those that pass.",
    mixinStandardHelpOptions = true,
    versionProvider = IngotCommand.Version.class,
    scope = INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Success",
      "1:The image is at fault: a build step or a check failed, or the gate is closed",
      "2:The command line or the profile is wrong",
      "3:The environment is at fault, or a result could not be determined"
    })
public final class IngotCommand {
  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      scope = INHERIT,
      order = 100,
      description =
          "The container engine: auto, podman, docker, apptainer (only to verify) or none. Default: INGOT_ENGINE, or else auto.")
  private @Nullable EngineChoice engine;

  @Option(
      names = "--ca",
      paramLabel = "FILE",
      scope = INHERIT,
      order = 101,
      description =
          "Also trust the CA certificates in this file. They are not stored in the image.")
  private List<Path> caFiles = new ArrayList<>();

  @Option(
      names = "--insecure-registry",
      paramLabel = "HOST",
      scope = INHERIT,
      order = 102,
      description = "Allow plain HTTP to this registry.")
  private List<String> insecureRegistries = new ArrayList<>();

  private final Invocation invocation;
  private final Terminal terminal;
  private @Nullable Engines engines;
  private @Nullable Stores stores;

  IngotCommand(Invocation invocation, Terminal terminal) {
    this.invocation = invocation;
    this.terminal = terminal;
  }

  public Invocation invocation() {
    return invocation;
  }

  public Terminal terminal() {
    return terminal;
  }

  ProfileLoader profiles() {
    return new ProfileLoader(invocation.progress()::warn);
  }

  public Engines engines() {
    if (engines == null) {
      engines = new Engines(invocation, engine != null ? engine : engineFromEnvironment());
    }
    return engines;
  }

  ImageFinder images() {
    return new ImageFinder(engines(), stores(), invocation.progress());
  }

  public Stores stores() {
    if (stores == null) {
      stores =
          new Stores(
              invocation,
              new ConnectionOptions(extraCertificates(), Set.copyOf(insecureRegistries)));
    }
    return stores;
  }

  private EngineChoice engineFromEnvironment() {
    String choice = invocation.environment().get("INGOT_ENGINE").orElse("auto");
    return Failure.reading(
        "INGOT_ENGINE", () -> ScalarSchema.oneOf(EngineChoice.class).parse(choice));
  }

  /** The certificates of {@code --ca}. */
  List<X509Certificate> extraCertificates() {
    return caFiles.stream()
        .flatMap(file -> CertificateFile.read(file, "--ca " + file).stream())
        .toList();
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = IngotCommand.class.getPackage().getImplementationVersion();
      String commit = Resources.text(IngotCommand.class, "commit.txt").strip();
      return new String[] {
        "ingot %s (%s)"
            .formatted(
                Objects.requireNonNullElse(version, "unpackaged"),
                // Outside a clone, the build leaves the placeholder as it is.
                commit.startsWith("$") ? "commit unknown" : "commit " + commit)
      };
    }
  }
}
