package dev.ingot.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ingot.check.suite.CheckTypes;
import dev.ingot.profile.ProfileSchema;
import dev.ingot.profile.ShippedProfiles;
import dev.ingot.rig.ManualPage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The manual mentions every command, option, key, check and profile, and has no broken links. */
class ManualReferenceTest {
  private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  @Test
  void everyCommandHasASectionThatNamesItsOptions() {
    String page = ManualPage.named("reference/commands").prose();
    CommandLine ingot = Manuals.commandLine();

    assertThat(page)
        .contains(
            ingot.getSubcommands().keySet().stream().map(name -> "\n## " + name + "\n").toList());
    Stream.concat(Stream.of(ingot), ingot.getSubcommands().values().stream())
        .flatMap(command -> command.getCommandSpec().options().stream())
        .map(OptionSpec::longestName)
        .forEach(option -> assertThat(page).containsPattern(option + "[ `]"));
  }

  @Test
  void everyKeyOfAProfileIsNamed() {
    JsonNode schema = ProfileSchema.jsonSchema();
    String everything = ManualPage.all().stream().map(ManualPage::prose).collect(joining());

    assertThat(keysOf(schema))
        .allMatch(key -> ManualPage.named("reference/profiles").prose().contains("`" + key + "`"));

    assertThat(everyKeyIn(schema).distinct())
        .filteredOn(key -> !Pattern.compile("[`.]" + key + "[`:.]").matcher(everything).find())
        .isEmpty();
  }

  @Test
  void everyTypeOfCheckAndEveryShippedProfileIsListed() {
    assertThat(ManualPage.named("reference/checks").prose())
        .contains(CheckTypes.ALL.stream().map(type -> "`" + type.name() + "`").toList());
    assertThat(ManualPage.named("proven").prose())
        .contains(
            new ShippedProfiles()
                .proven().keySet().stream().map(name -> "`" + name + "`").toList());
  }

  @Test
  void theReadmeLinksToEveryPage() {
    assertThat(
            LINK.matcher(new ManualPage(Path.of("README.md")).text())
                .results()
                .map(link -> link.group(1)))
        .containsAll(ManualPage.all().stream().skip(1).map(ManualPage::toString).toList());
  }

  @Test
  void everyLinkPointsToAnExistingFileAndHeading() {
    List<String> broken = new ArrayList<>();
    for (ManualPage page : ManualPage.all()) {
      LINK.matcher(page.prose())
          .results()
          .filter(link -> !resolves(page, link.group(1), link.group(2)))
          .forEach(link -> broken.add(page + link.group()));
    }
    assertThat(broken).isEmpty();
  }

  private static boolean resolves(ManualPage from, String path, String anchor) {
    Path file = path.isEmpty() ? from.file() : from.file().resolveSibling(path);
    return Files.exists(file)
        && (anchor == null
            || new ManualPage(file)
                .prose()
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip())
                .anyMatch(heading -> heading.replace(' ', '-').equals(anchor)));
  }

  private static Stream<String> keysOf(JsonNode schema) {
    return schema.path("properties").propertyStream().map(Map.Entry::getKey);
  }

  private static Stream<String> everyKeyIn(JsonNode schema) {
    return Stream.concat(
        keysOf(schema), schema.valueStream().flatMap(ManualReferenceTest::everyKeyIn));
  }
}
