package dev.ingot.check.kernellog;

/**
 * A line that a rule matched.
 *
 * @param wording which of the rule's
 */
record RuleMatch(Rule rule, int wording, String summary, String line) {}
