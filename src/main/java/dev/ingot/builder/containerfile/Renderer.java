package dev.ingot.builder.containerfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.ingot.builder.BaseResolver;
import dev.ingot.builder.plan.LockSteps;
import dev.ingot.builder.plan.Plan;
import dev.ingot.builder.plan.SigningKeys;
import dev.ingot.builder.plan.TrustStep;
import dev.ingot.oci.RegistryReference;
import dev.ingot.profile.BaseSource;
import dev.ingot.profile.Profile;
import dev.ingot.profile.lock.Lock;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.SafeFiles;
import dev.ingot.yaml.Located;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a Containerfile and its context into a directory, touching nothing else there.
 *
 * <p>The context's names differ whenever its content does, and the Containerfile is replaced last
 * and in one step. So the directory always holds a whole render, the old one or the new.
 */
public final class Renderer {
  private final Cleanup cleanup;

  public Renderer(Cleanup cleanup) {
    this.cleanup = cleanup;
  }

  /** Needs neither a network nor an engine. */
  public void render(Profile profile, Optional<Lock> lock, Path directory) {
    Optional<String> base =
        BaseResolver.sources(profile, lock).stream()
            .map(Located::value)
            .filter(
                source ->
                    source instanceof BaseSource.Image image
                        && image.reference() instanceof RegistryReference)
            .map(BaseSource::toString)
            .findFirst();
    write(
        new Containerfile(
            LockSteps.in(TrustStep.in(Plan.of(profile, SigningKeys.offline())), lock),
            base,
            List.of()),
        directory);
  }

  public void write(Containerfile containerfile, Path directory) {
    if (Files.exists(directory) && !Files.isDirectory(directory)) {
      throw Failure.input("cannot render into " + directory + ": it is not a directory");
    }
    Path file = directory.resolve(Containerfile.FILE_NAME);
    Set<String> either =
        Stream.of(earlierRender(file), containerfile.text())
            .flatMap(Renderer::contextNames)
            .collect(Collectors.toSet());
    Cleanup.Task tidy = cleanup.defer(() -> removeUnused(directory, either));
    try (tidy) {
      containerfile
          .contextFiles()
          .forEach((name, content) -> SafeFiles.write(cleanup, directory.resolve(name), content));
      SafeFiles.write(cleanup, file, out -> out.write(containerfile.text().getBytes(UTF_8)));
    }
  }

  /** Removes the context of whichever render lost: the old one, or after a failure the new. */
  private static void removeUnused(Path directory, Set<String> names) {
    Set<String> used =
        contextNames(earlierRender(directory.resolve(Containerfile.FILE_NAME)))
            .collect(Collectors.toSet());
    names.stream()
        .filter(name -> !used.contains(name))
        .forEach(name -> SafeFiles.deleteTree(directory.resolve(name)));
  }

  private static Stream<String> contextNames(String containerfile) {
    return BuildContext.NAME.matcher(containerfile).results().map(MatchResult::group);
  }

  private static String earlierRender(Path file) {
    if (!Files.exists(file, NOFOLLOW_LINKS)) {
      return "";
    }
    try {
      String text = Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
      if (!text.startsWith(Containerfile.SIGNATURE)) {
        throw Failure.input(
            "will not replace %s: Ingot did not write it. Render into another directory"
                .formatted(file));
      }
      return text;
    } catch (IOException e) {
      throw Failure.io("read " + file, e);
    }
  }
}
