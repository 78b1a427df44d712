package dev.ingot.builder.plan;

import dev.ingot.profile.ImageFile;
import dev.ingot.profile.Profile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that a build does to its base. Making one reads local files, and changes nothing. */
public record Plan(String name, Foundation foundation, Finish finish) {
  /** The half that runs programs. */
  public record Foundation(Map<String, String> buildEnv, List<Step> steps) {}

  public static Plan of(Profile profile, SigningKeys keys) {
    List<Step> steps =
        Stream.of(
                BootSteps.of(profile, BootSteps.Phase.FIRST),
                earlyFiles(profile),
                PackageSteps.repositories(profile, keys),
                BootSteps.of(profile, BootSteps.Phase.BEFORE_PACKAGES),
                PackageSteps.packages(profile),
                BootSteps.of(profile, BootSteps.Phase.AFTER_PACKAGES),
                PythonSteps.of(profile),
                RunSteps.of(profile),
                BootSteps.of(profile, BootSteps.Phase.LAST))
            .flatMap(List::stream)
            .toList();
    return new Plan(
        profile.name(),
        new Foundation(profile.foundation().buildEnv(), steps),
        BootFinish.addTo(Finish.of(profile), profile));
  }

  private static List<Step> earlyFiles(Profile profile) {
    List<ImageFile> early = profile.files().stream().filter(ImageFile::early).toList();
    return early.isEmpty()
        ? List.of()
        : List.of(
            new Step("early files", early.get(0).location(), new Step.AddFiles(Entries.of(early))));
  }
}
