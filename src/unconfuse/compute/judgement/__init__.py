"""Findings, decisions, verdicts, advice and gates, from finished figures."""
