-- Fails with the commands that the user's ACL lacks.
--
-- ARGV    how many replicas a write waits for
-- Result  { "ok" }

requirePermissions(ARGV[1] ~= '0')
return { 'ok' }
