-- Two people at one screen share one identity, so their games are left out.
WITH sides AS (
    SELECT black_name AS name, 'black' AS color, * FROM games WHERE black NOTNULL
    UNION ALL
    SELECT white_name, 'white', * FROM games WHERE white NOTNULL
)
SELECT
    name,
    setup ->> 'game' AS game,
    level,
    sum(result = color) AS wins,
    sum(result NOT IN (color, 'draw')) AS losses,
    sum(result = 'draw') AS draws,
    sum(result = color AND helped) AS helped_wins
FROM sides
WHERE result != 'abandoned' AND black IS NOT white AND json_valid(setup)
GROUP BY name, game, level
ORDER BY game DESC, level DESC, wins - helped_wins DESC, wins DESC, losses, name
LIMIT 200;
