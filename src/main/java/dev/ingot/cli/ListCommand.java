package dev.ingot.cli;

import dev.ingot.profile.ProfileLoader;
import dev.ingot.profile.ShippedProfiles;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "list",
    description = "List the shipped profiles, and how far each has been tested.")
final class ListCommand implements Runnable {
  @ParentCommand private IngotCommand ingot;

  @Override
  public void run() {
    ProfileLoader loader = ingot.profiles();
    Map<String, String> shipped = new ShippedProfiles().proven();
    int width = shipped.keySet().stream().mapToInt(String::length).max().orElse(0);
    String row = "%-" + width + "s  %s%n";
    shipped.forEach(
        (name, proven) -> {
          ingot.terminal().out().printf(row, name, loader.load(name, Map.of()).description());
          ingot.terminal().out().printf(row, "", "Proven: " + proven);
        });
  }
}
