package dev.ingot.cli;

import dev.ingot.cli.options.ChecksOptions;
import dev.ingot.cli.options.CompressionOptions;
import dev.ingot.oci.Reference;
import dev.ingot.publish.Publisher;
import dev.ingot.publish.gate.Admission;
import dev.ingot.publish.gate.Results;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.system.Invocation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "publish",
    description =
        "Copy an image to its release tags, if it has passed the required checks (the gate).")
final class PublishCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;

  @Parameters(
      index = "0",
      paramLabel = "IMAGE",
      description = "An image in the local engine, a registry reference, or oci:DIR[:TAG].")
  private String image;

  @Parameters(
      index = "1",
      paramLabel = "DEST",
      description = "A repository in a registry, or oci:DIR. It may end in :TAG.")
  private Reference destination;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description = "A tag to publish under. May be repeated. Default: latest.")
  private List<String> tags = new ArrayList<>();

  @Option(
      names = "--results",
      paramLabel = "FILE",
      description = "Also use the results in this JSON report.")
  private List<Path> results = new ArrayList<>();

  @Option(
      names = "--ignore-machine",
      paramLabel = "NAME",
      description = "Ignore all results from this machine.")
  private List<String> ignoredMachines = new ArrayList<>();

  @Option(
      names = "--results-key",
      paramLabel = "KEY",
      description = "Accept only results whose signature matches this cosign public key.")
  private @Nullable String resultsKey;

  @Option(
      names = "--sign",
      paramLabel = "KEY",
      description = "Sign the published image with this cosign key: a file or a URI.")
  private @Nullable String signingKey;

  @Option(
      names = "--unverified",
      description = "Skip the gate, and publish regardless of the results.")
  private boolean unverified;

  @Mixin private ChecksOptions checks;
  @Mixin private CompressionOptions compression;

  @Override
  public void run() {
    Invocation invocation = ingot.invocation();
    Admission admission =
        new Admission(
            checks.source(ingot.profiles()),
            new Results(
                invocation,
                results,
                Optional.ofNullable(resultsKey).map(key -> Cosign.verifyingWith(key, invocation))),
            checks.required(),
            Set.copyOf(ignoredMachines),
            unverified);
    Publisher publisher =
        new Publisher(
            invocation,
            ingot.images(),
            admission,
            Optional.ofNullable(signingKey).map(key -> Cosign.signingWith(key, invocation)),
            compression.choice());

    ingot.terminal().out().println(publisher.publish(image, destination, tags));
  }
}
